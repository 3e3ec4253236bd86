-- A language model's answers, whose reading each table is, and the link to a paper's code.

CREATE TABLE llm_answers (
    table_key TEXT NOT NULL, -- a digest of the paper's title, the caption and the cells
    model TEXT NOT NULL,
    answer TEXT NOT NULL,    -- as it came
    fault TEXT,              -- why it cannot be used
    in_use INTEGER NOT NULL, -- 1 for at most one answer to a table
    prompt_tokens INTEGER,
    answer_tokens INTEGER,
    PRIMARY KEY (table_key, model)
);

ALTER TABLE paper_tables ADD COLUMN llm_model TEXT; -- NULL if the table model's legend stands

ALTER TABLE paper_rows ADD COLUMN code_url TEXT; -- http or https

DROP VIEW papers;
CREATE VIEW papers AS
SELECT paper_id, title, authors, year, arxiv_id, doi, version, source_path, sha256, code_url
FROM paper_rows;
