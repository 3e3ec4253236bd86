-- Doubt, conditions, links to PwC's leaderboards, and an outcome for each table.

DROP VIEW results;
DROP VIEW leaderboards;
DROP VIEW conflicts;

-- As the paper alone has them. `confidence` and `doubtful` are set when the family is resolved.
ALTER TABLE result_rows RENAME COLUMN task_certain TO read_doubtful;
ALTER TABLE result_rows ADD COLUMN read_confidence REAL NOT NULL DEFAULT 0;
ALTER TABLE result_rows ADD COLUMN doubtful INTEGER NOT NULL DEFAULT 0;
UPDATE result_rows SET read_doubtful = 0, read_confidence = confidence;
ALTER TABLE result_rows ADD COLUMN task_source TEXT;
ALTER TABLE result_rows ADD COLUMN dataset_source TEXT;
ALTER TABLE result_rows ADD COLUMN subset_source TEXT;
ALTER TABLE result_rows ADD COLUMN split_source TEXT;
ALTER TABLE result_rows ADD COLUMN metric_source TEXT;
ALTER TABLE result_rows ADD COLUMN method_source TEXT;

CREATE TABLE condition_rows (
    result_id TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (result_id, name, value)
) WITHOUT ROWID;

CREATE TABLE link_rows (
    result_id TEXT NOT NULL,
    task TEXT NOT NULL,
    dataset TEXT NOT NULL,
    metric TEXT NOT NULL,
    confidence REAL NOT NULL,
    PRIMARY KEY (result_id, task, dataset, metric)
) WITHOUT ROWID;
INSERT OR IGNORE INTO link_rows
SELECT result_id, task, dataset, metric, confidence FROM result_rows WHERE linked;

ALTER TABLE paper_tables ADD COLUMN outcome TEXT NOT NULL DEFAULT 'no scores';
ALTER TABLE paper_tables ADD COLUMN reason TEXT;
UPDATE paper_tables SET outcome = 'results'
WHERE (paper_id, table_id) IN (SELECT paper_id, table_id FROM result_rows);

CREATE TEMPORARY TABLE earlier_boards AS SELECT * FROM boards;
DROP TABLE boards;
CREATE TABLE boards (
    board_id TEXT PRIMARY KEY,
    family TEXT NOT NULL,
    task TEXT,
    dataset TEXT NOT NULL,
    subset TEXT,
    split TEXT NOT NULL,   -- 'test' holds the results with no stated split too
    metric TEXT,
    task_id TEXT,
    dataset_id TEXT NOT NULL,
    metric_id TEXT,
    higher_is_better INTEGER, -- NULL if nothing says; then its rows have no rank
    linked INTEGER NOT NULL,
    entries INTEGER NOT NULL, -- rows in `leaderboards`
    papers INTEGER NOT NULL,  -- stored papers with a result on it that is not doubtful
    results INTEGER NOT NULL,
    doubtful INTEGER NOT NULL -- results that are kept out of the ranking, ablations aside
) WITHOUT ROWID;
CREATE INDEX boards_family ON boards (family);
CREATE INDEX boards_task ON boards (task_id);
CREATE INDEX boards_dataset ON boards (dataset_id);
CREATE INDEX boards_metric ON boards (metric_id);
CREATE INDEX boards_papers ON boards (papers, entries);

INSERT INTO boards SELECT *, 0 FROM earlier_boards;
DROP TABLE earlier_boards;

CREATE VIEW conditions AS
SELECT result_id, name, value FROM condition_rows;

CREATE VIEW pwc_links AS
SELECT result_id, task, dataset, metric, confidence FROM link_rows;

CREATE VIEW results AS
SELECT
    r.result_id, r.task, r.dataset, r.subset, r.split, r.metric, r.method, r.setting, r.params,
    r.value, r.spread, r.printed,
    r.task_text, r.dataset_text, r.metric_text, r.method_text,
    r.role, r.ablation, r.headline, r.confidence,
    r.board_id, r.linked, t.pwc_id AS pwc_task, d.pwc_id AS pwc_dataset, m.pwc_id AS pwc_method,
    t.ito_path,
    r.paper_id, coalesce(p.source_path, i.source_path) AS source_path,
    r.table_id, r."row", r.col, r.page, r.box, r.sentence,
    c.title AS cited_title, c.year AS cited_year, c.cited_paper_id, r.origin_result_id,
    r.task_id, r.dataset_id, r.metric_id, r.method_id, r.scaled, r.entry_id,
    r.section, r.part, r.cited_key, c.authors AS cited_authors, c.arxiv_id AS cited_arxiv_id,
    c.doi AS cited_doi, r.corrected, r.confirmed, r.doubtful,
    r.task_source, r.dataset_source, r.subset_source, r.split_source, r.metric_source,
    r.method_source
FROM result_rows r
LEFT JOIN paper_rows p ON p.paper_id = r.paper_id
LEFT JOIN imported_scores i ON i.result_id = r.result_id
LEFT JOIN reference_rows c ON c.paper_id = coalesce(r.paper_id, '') AND c.key = r.cited_key
LEFT JOIN entity_rows t ON t.entity_id = r.task_id
LEFT JOIN entity_rows d ON d.entity_id = r.dataset_id
LEFT JOIN entity_rows m ON m.entity_id = r.method_id;

CREATE VIEW leaderboards AS
SELECT
    b.board_id, b.task, b.dataset, b.subset, b.split, b.metric, b.higher_is_better,
    nullif(e.rank, 0) AS rank, r.method, r.setting, r.params, r.scaled AS value, r.printed, r.role,
    e.paper_id, e.title, e.year, e.result_id,
    b.task_id, b.dataset_id, b.metric_id, r.method_id,
    CASE WHEN r.scaled = r.value THEN r.spread ELSE round(r.spread * r.scaled / r.value, 10) END
        AS spread,
    r.confidence, r.headline, e.sources, e.conflict, r.paper_id AS evidence_paper_id
FROM boards b
JOIN entry_rows e ON e.board_id = b.board_id
JOIN result_rows r ON r.result_id = e.result_id AND r.entry_id = e.result_id;

CREATE VIEW conflicts AS
SELECT
    b.board_id, b.task, b.dataset, b.subset, b.split, b.metric, c.kind, r.method, r.setting,
    r.scaled AS value, r.paper_id, c.result_id,
    o.scaled AS other_value, o.paper_id AS other_paper_id, c.other_result_id,
    p.title, q.title AS other_title
FROM conflict_rows c
JOIN boards b ON b.board_id = c.board_id
JOIN result_rows r ON r.result_id = c.result_id
JOIN result_rows o ON o.result_id = c.other_result_id
LEFT JOIN paper_rows p ON p.paper_id = r.paper_id
LEFT JOIN paper_rows q ON q.paper_id = o.paper_id;
