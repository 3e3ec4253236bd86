-- What was put in: files, the user's corrections and imports. All else is derived from these.

CREATE TABLE source_rows (
    source_path TEXT PRIMARY KEY,
    paper_id TEXT,
    format TEXT,
    reader TEXT,
    status TEXT NOT NULL CHECK (status IN ('ok', 'failed', 'skipped')),
    error TEXT,
    sha256 TEXT,
    stamp TEXT,            -- sizes and modification times, to skip a file without reading it
    read_version TEXT,
    model_version TEXT
);
CREATE INDEX source_rows_paper ON source_rows (paper_id);
CREATE INDEX source_rows_sha256 ON source_rows (sha256);
CREATE INDEX source_rows_problems ON source_rows (status) WHERE status != 'ok';

-- A paper as last read from one source. The blobs are compressed MessagePack.
CREATE TABLE copies (
    source_path TEXT PRIMARY KEY,
    paper_id TEXT,
    sha256 TEXT NOT NULL,
    arxiv_id TEXT,
    doi TEXT,
    title_key TEXT,
    profile BLOB NOT NULL,
    linked BLOB NOT NULL,
    extraction BLOB NOT NULL,
    document BLOB NOT NULL
);
CREATE INDEX copies_paper ON copies (paper_id);
CREATE INDEX copies_sha256 ON copies (sha256);
CREATE INDEX copies_arxiv ON copies (arxiv_id) WHERE arxiv_id IS NOT NULL;
CREATE INDEX copies_doi ON copies (doi) WHERE doi IS NOT NULL;
CREATE INDEX copies_title ON copies (title_key) WHERE title_key IS NOT NULL;

CREATE TABLE correction_rows (
    correction_id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL CHECK (action IN ('change', 'reject', 'confirm', 'add', 'same', 'remove')),
    paper_id TEXT,         -- the paper's ID at the time; it may since have become an alias
    original TEXT NOT NULL, -- JSON: the reading that was corrected
    changes TEXT NOT NULL, -- JSON
    note TEXT,
    created_at TEXT NOT NULL
);
CREATE INDEX correction_rows_paper ON correction_rows (paper_id);
CREATE INDEX correction_rows_action ON correction_rows (action);

-- Enough of a removed paper to know it again, so that it stays removed.
CREATE TABLE removed_copies (
    correction_id INTEGER NOT NULL,
    source_path TEXT NOT NULL,
    profile BLOB NOT NULL,
    PRIMARY KEY (correction_id, source_path)
);

-- Additions to the catalog, as JSON.
CREATE TABLE imported_entries (record TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE imported_scores (
    result_id TEXT PRIMARY KEY,
    source_path TEXT NOT NULL,
    record TEXT NOT NULL   -- JSON
);

-- Papers, each from its best copy.

CREATE TABLE paper_rows (
    id INTEGER PRIMARY KEY, -- the rowid in paper_search; differs between machines
    paper_id TEXT NOT NULL UNIQUE,
    title TEXT,
    authors TEXT,
    year INTEGER,
    arxiv_id TEXT,
    doi TEXT,
    version INTEGER,
    source_path TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    link_version TEXT NOT NULL
);
CREATE INDEX paper_rows_version ON paper_rows (link_version);

-- Every ID that a paper has or had, its present one included.
CREATE TABLE paper_aliases (alias TEXT PRIMARY KEY, paper_id TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX paper_aliases_paper ON paper_aliases (paper_id);

CREATE TABLE paper_authors (
    paper_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (paper_id, position)
) WITHOUT ROWID;

CREATE TABLE sections (
    id INTEGER PRIMARY KEY, -- the rowid in section_search
    paper_id TEXT NOT NULL,
    section INTEGER NOT NULL,
    heading TEXT NOT NULL,
    level INTEGER NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (paper_id, section)
);

CREATE TABLE paper_tables (
    paper_id TEXT NOT NULL,
    table_id TEXT NOT NULL,
    number TEXT NOT NULL,
    caption TEXT NOT NULL,
    notes TEXT NOT NULL,
    section INTEGER,
    page INTEGER,
    PRIMARY KEY (paper_id, table_id)
) WITHOUT ROWID;

CREATE TABLE cell_rows (
    paper_id TEXT NOT NULL,
    table_id TEXT NOT NULL,
    "row" INTEGER NOT NULL,
    col INTEGER NOT NULL,
    text TEXT NOT NULL,
    bold INTEGER,
    PRIMARY KEY (paper_id, table_id, "row", col)
) WITHOUT ROWID;

CREATE TABLE reference_rows (
    paper_id TEXT NOT NULL, -- '' for the papers that imported scores come from
    key TEXT NOT NULL,
    text TEXT NOT NULL,
    title TEXT,
    authors TEXT,
    year INTEGER,
    arxiv_id TEXT,
    doi TEXT,
    title_key TEXT,
    cited_paper_id TEXT,
    UNIQUE (paper_id, key)
);
CREATE INDEX reference_rows_arxiv ON reference_rows (arxiv_id) WHERE arxiv_id IS NOT NULL;
CREATE INDEX reference_rows_doi ON reference_rows (doi) WHERE doi IS NOT NULL;
CREATE INDEX reference_rows_title ON reference_rows (title_key) WHERE title_key IS NOT NULL;
CREATE INDEX reference_rows_cited ON reference_rows (cited_paper_id)
    WHERE cited_paper_id IS NOT NULL;

-- Entities. An entity_id is the type and the key, such as dataset:imagenet.

CREATE TABLE entity_rows (
    id INTEGER PRIMARY KEY, -- the rowid in entity_search
    entity_id TEXT NOT NULL UNIQUE,
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    pwc_id TEXT,
    ito_path TEXT,
    papers INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX entity_rows_type ON entity_rows (type, papers);

-- Each entity that a paper mentions or reports a result on, as that paper names it.
CREATE TABLE entity_uses (
    entity_id TEXT NOT NULL,
    paper_id TEXT NOT NULL, -- '' for imported scores
    name TEXT NOT NULL,
    pwc_id TEXT,
    wordings TEXT NOT NULL, -- one a line
    mentions INTEGER NOT NULL,
    salient INTEGER NOT NULL,
    PRIMARY KEY (entity_id, paper_id)
) WITHOUT ROWID;
CREATE INDEX entity_uses_paper ON entity_uses (paper_id);

CREATE TABLE ito_path_rows (
    entity_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    path TEXT NOT NULL,    -- labels from the root, joined by ' > '
    ito_id TEXT,
    PRIMARY KEY (entity_id, position)
) WITHOUT ROWID;

-- The whole ITO task hierarchy. Some classes have no ID, so the label identifies a class.
CREATE TABLE ito_edges (
    label TEXT NOT NULL,
    ito_id TEXT,
    parent_label TEXT NOT NULL,
    parent_id TEXT,
    PRIMARY KEY (label, parent_label)
) WITHOUT ROWID;

-- The tasks that the catalog gives a dataset. Such a task need not be in `entities`.
CREATE TABLE dataset_tasks (
    dataset_id TEXT NOT NULL,
    task_id TEXT NOT NULL,
    task TEXT NOT NULL,
    pwc_task TEXT,
    PRIMARY KEY (dataset_id, task_id)
) WITHOUT ROWID;
CREATE INDEX dataset_tasks_task ON dataset_tasks (task_id);

CREATE TABLE mention_rows (
    paper_id TEXT NOT NULL,
    section INTEGER NOT NULL,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    entity_id TEXT NOT NULL, -- the key's columns come first, or SQLite 3.40's integrity_check errs
    text TEXT NOT NULL,
    type TEXT NOT NULL,
    PRIMARY KEY (paper_id, section, start, "end", entity_id)
) WITHOUT ROWID;

CREATE TABLE relation_rows (
    paper_id TEXT NOT NULL,
    task_id TEXT NOT NULL,
    dataset_id TEXT NOT NULL,
    metric_id TEXT NOT NULL,
    method_id TEXT NOT NULL,
    confidence REAL NOT NULL,
    PRIMARY KEY (paper_id, task_id, dataset_id, metric_id, method_id)
) WITHOUT ROWID;

-- Results, with corrections applied, and boards.

CREATE TABLE result_rows (
    result_id TEXT NOT NULL UNIQUE,
    paper_id TEXT,         -- NULL for an imported score
    task TEXT,
    dataset TEXT,
    subset TEXT,
    stated_split TEXT,
    metric TEXT,
    method TEXT,
    setting TEXT,
    params REAL,
    value REAL NOT NULL,
    spread REAL,
    printed TEXT NOT NULL,
    task_text TEXT,
    dataset_text TEXT,
    metric_text TEXT,
    method_text TEXT,
    role TEXT NOT NULL,
    ablation INTEGER NOT NULL,
    headline INTEGER NOT NULL,
    confidence REAL NOT NULL,
    linked INTEGER NOT NULL,
    task_certain INTEGER NOT NULL, -- 0 if the task is only that of the paper as a whole
    task_id TEXT,
    dataset_id TEXT,
    metric_id TEXT,
    method_id TEXT,
    table_id TEXT,
    "row" INTEGER,
    col INTEGER,
    part INTEGER NOT NULL,
    page INTEGER,
    box TEXT,              -- JSON: [left, top, right, bottom], in points from the top left
    section INTEGER,
    sentence TEXT,
    bold INTEGER,
    cited_key TEXT,
    higher_is_better INTEGER, -- as this paper or the catalog has it; the board has the last word
    corrected INTEGER NOT NULL,
    confirmed INTEGER NOT NULL,
    family TEXT,           -- results that may share a board or an origin are resolved together
    -- Set when the family is resolved:
    split TEXT,
    board_id TEXT,
    scaled REAL,           -- the value on the board's scale
    origin_result_id TEXT,
    entry_id TEXT          -- the result_id of the leaderboard row that this is a source of
);
CREATE INDEX result_rows_paper ON result_rows (paper_id, cited_key);
CREATE INDEX result_rows_family ON result_rows (family) WHERE family IS NOT NULL;
CREATE INDEX result_rows_board ON result_rows (board_id, paper_id, method)
    WHERE board_id IS NOT NULL;
CREATE INDEX result_rows_entry ON result_rows (entry_id) WHERE entry_id IS NOT NULL;
CREATE INDEX result_rows_method ON result_rows (method_id) WHERE method_id IS NOT NULL;
CREATE INDEX result_rows_origin ON result_rows (origin_result_id)
    WHERE origin_result_id IS NOT NULL;
CREATE INDEX result_rows_review ON result_rows (confidence) WHERE headline;

-- The results that each correction applies to now. A rejected one is not in result_rows.
CREATE TABLE correction_matches (
    correction_id INTEGER NOT NULL,
    result_id TEXT NOT NULL,
    paper_id TEXT NOT NULL,
    PRIMARY KEY (correction_id, result_id)
) WITHOUT ROWID;
CREATE INDEX correction_matches_result ON correction_matches (result_id);
CREATE INDEX correction_matches_paper ON correction_matches (paper_id);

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
    higher_is_better INTEGER NOT NULL,
    linked INTEGER NOT NULL,
    entries INTEGER NOT NULL, -- rows in `leaderboards`; 0 if the board holds only ablations
    papers INTEGER NOT NULL,  -- stored papers with a result on it
    results INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX boards_family ON boards (family);
CREATE INDEX boards_task ON boards (task_id);
CREATE INDEX boards_dataset ON boards (dataset_id);
CREATE INDEX boards_metric ON boards (metric_id);
CREATE INDEX boards_papers ON boards (papers, entries);

CREATE TABLE entry_rows (
    board_id TEXT NOT NULL,
    rank INTEGER NOT NULL, -- equal values share a rank
    result_id TEXT NOT NULL,
    paper_id TEXT,         -- the paper that the number came from, if it is stored
    title TEXT,
    year INTEGER,
    sources INTEGER NOT NULL, -- how many papers (or imports) print it
    conflict INTEGER NOT NULL,
    PRIMARY KEY (board_id, rank, result_id)
) WITHOUT ROWID;
CREATE INDEX entry_rows_result ON entry_rows (result_id);

CREATE TABLE conflict_rows (
    board_id TEXT NOT NULL,
    result_id TEXT NOT NULL,       -- a quote
    other_result_id TEXT NOT NULL, -- the original or the other quote that it differs from
    kind TEXT NOT NULL CHECK (kind IN ('original', 'quote')),
    PRIMARY KEY (board_id, result_id, other_result_id)
) WITHOUT ROWID;

-- Search.

CREATE VIRTUAL TABLE paper_search USING fts5(
    paper_id UNINDEXED, title, authors, abstract, tokenize = 'unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE section_search USING fts5(
    text, content = 'sections', content_rowid = 'id', tokenize = 'unicode61 remove_diacritics 2'
);
-- `forms` has the wordings squashed, and split between letters and digits: conll03, conll 03.
CREATE VIRTUAL TABLE entity_search USING fts5(
    entity_id UNINDEXED, type UNINDEXED, name, wordings, forms,
    tokenize = 'unicode61 remove_diacritics 2'
);

-- Bookkeeping.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Work that a write left for the next refresh, so that an interrupted run resumes.
CREATE TABLE pending (kind TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (kind, id)) WITHOUT ROWID;

-- One row per write. The random token tells this history from that of a restored or new file.
CREATE TABLE revisions (revision INTEGER PRIMARY KEY, token TEXT NOT NULL);
INSERT INTO revisions VALUES (0, lower(hex(randomblob(8))));

-- When each thing last changed or was deleted, for whatever is derived from this database.
CREATE TABLE changes (
    kind TEXT NOT NULL,    -- paper ('' for imported scores), board, entity, or ito (id '')
    id TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (kind, id)
) WITHOUT ROWID;
CREATE INDEX changes_revision ON changes (revision);
