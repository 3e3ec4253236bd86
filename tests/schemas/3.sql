PRAGMA application_id = 1262961201;
PRAGMA user_version = 3;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO _sqlite_migrations ("id", "migration_set", "name", "applied_at") VALUES (1, 'kgbuild', 'create_schema', '2027-01-04 18:49:30.040155+00:00');
INSERT INTO _sqlite_migrations ("id", "migration_set", "name", "applied_at") VALUES (2, 'kgbuild', 'add_legends', '2027-01-04 18:49:30.074264+00:00');
INSERT INTO _sqlite_migrations ("id", "migration_set", "name", "applied_at") VALUES (3, 'kgbuild', 'add_answers', '2027-01-04 18:49:30.076709+00:00');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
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
INSERT INTO source_rows ("source_path", "paper_id", "format", "reader", "status", "error", "sha256", "stamp", "read_version", "model_version") VALUES ('/papers/ash.tex', 'sha:87780433566ba4db', 'latex', 'builtin', 'ok', NULL, NULL, NULL, NULL, NULL);
CREATE INDEX source_rows_paper ON source_rows (paper_id);
CREATE INDEX source_rows_sha256 ON source_rows (sha256);
CREATE INDEX source_rows_problems ON source_rows (status) WHERE status != 'ok';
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
INSERT INTO copies ("source_path", "paper_id", "sha256", "arxiv_id", "doi", "title_key", "profile", "linked", "extraction", "document") VALUES ('/papers/ash.tex', 'sha:87780433566ba4db', '87780433566ba4db289ed61341fddf78b8c8411294f99ed5a4119c1c0a97272b', NULL, NULL, 'ashnetafictionalclassifier', X'78013DCE3F4EC330180570240E80E0043942F33F61A24262E40AE64BFC191B5CA7B29DA83D018CA8578034A512CC88A1586560CB8E903806330109C6A7F7D3D3FBDCD95F1A0E419CBC1F65699A8DA2308C93A48088164196234DFC30F219A52CCD8AACCC22DF0FF288E54313C310F2D22F4790A7411A144B56E909D85682C5596B8595B8191B7E8AF6D01B7B27A2B4A25220BD6309C6082650DFFF227289F367305CA105F6A7CA7FD4416D79A5CDCDDD1C41BB15E8996888A0AE6B509B61D2DDD24AB86ECA3518348BBEDE73D7FDD32E893A554F8AC12CFAAB8FB7C7FEEB6CFAB2E660888542A2795D4A54E7961F3CFCEC12A1186A8D74DB36A86A746BA1C84555EBE1F17655561449ADA5FB06C26A7E16', X'7801CD54BF6B1441144EFC13FC0B82363609173545AA1882420A452C1441586767DF6587ECEEAC33B3B95C2382B113BC88AD85DEFE4A14956069315CC0C26BC456B0D3D260612158F86677F6A22406C1806EB5EFEDFBF97DEFDBB5620584643C2A79A23CA2C02B04C82450F2FE5D7C231E8B963E8C4D642B24486078E6F2AB135F07F7AE15B16011C666B3ADA9D9D3B98C4DA4DE50442E3B0A56957E8AA588045559E5C2E2B9F94B93D3AD272128C168ED9CA7341184768DD3E75EE5CCAF42E702A8BC7635964C5C2CA53319074CA50AA42AD0563899DEA43CF298C2F9652F8F8920A1D42F7CB6E4837098745C0C03A14B16B54108F07A85E489A020D70A3B6041496CD26DCBC2AF5736264EDA9875EB26D6346D330F220AC3B9CF671FBDD1B78FA6820790DF4838A2B2C93B91437D527D8FDDF3EFBE6C7C2F891B10D368F0BC791B855CAF4332CA3059970A03C061DE6335DD17BC33DEA73C18C78DA949D7A504441E4BEB14F755637D97AFEAD4E5813778868149183966072475BD1C418C65465E8B6A6AC8D20D0C6BA9EAC6D058FD65E81694B589986EA5110961C4601E77288E56561F91518B539D6E0D935D12CB6E9DDE0C62D3B5457B370D0FC0A4E55DE844A0AAA486FDBAA3CEF75EC11EA2B7B38045CB72FDC1CBC5902CC1C44240A4646D462BE4474B6C5D04BC81489910CAF12EA81ACE7DBAF9EDFDB1B71F4B031E5681C17E2C971E4F5CD54E82C17EE2B872FC947976C571726A66E610C5312FFD9FC461ADBDB0FCB538EE3477D01CBCA5AB5183E5B931ABD3CF42EE41F0873AE9A3407E11C9CEEB62E7E1D6E44122B13AFA8D488E1CB6486A74FF4F9110E98F4462AFE01F8964FB609164E6DF217B9B41103AD57DC85B3F007CD6E727', X'78016B59919B9A5792999F573C6105885192995A3C6165516A4E224470794E6A7A6A5E4AF101009157131A', X'780155903D4EC3401046634E32A2C78A112942B78A148922296810155AAF07BCCAB26BED8C15A82D0E90861E123B5B7300EEC16D88EDC4826EF4E6E99B9FAA66CD06BF05E54BE46B1030D78AB5B3D2C0CC4822FDA8D107C20ED2A6DAE728336D9F824889BD54BC637CE1AF3B84C2BBC211421F15EF56DA66411EAD86656A90366FA12B1E74F6C949ADD0187AAFBA8866819CBB6CEBDD7AB455CE8C7A1C8452E561CEEBD0888EFE3DAE0F2BB738FAE3D7D3713CBD1AE849EE976AF1D93FF9329E4C061A35B67C4ED17F247B258BF60B3FE7A7F1E02C708E30BB998BDB8B640C8CC440C871EDCBF6B2E817E8B48792');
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
CREATE TABLE removed_copies (
    correction_id INTEGER NOT NULL,
    source_path TEXT NOT NULL,
    profile BLOB NOT NULL,
    PRIMARY KEY (correction_id, source_path)
);
CREATE TABLE imported_entries (record TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE imported_scores (
    result_id TEXT PRIMARY KEY,
    source_path TEXT NOT NULL,
    record TEXT NOT NULL   -- JSON
);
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
, code_url TEXT);
INSERT INTO paper_rows ("id", "paper_id", "title", "authors", "year", "arxiv_id", "doi", "version", "source_path", "sha256", "link_version", "code_url") VALUES (1, 'sha:87780433566ba4db', 'AshNet: A Fictional Classifier', NULL, NULL, NULL, NULL, NULL, '/papers/ash.tex', '87780433566ba4db289ed61341fddf78b8c8411294f99ed5a4119c1c0a97272b', 'outdated', NULL);
CREATE INDEX paper_rows_version ON paper_rows (link_version);
CREATE TABLE paper_aliases (alias TEXT PRIMARY KEY, paper_id TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO paper_aliases ("alias", "paper_id") VALUES ('sha:87780433566ba4db', 'sha:87780433566ba4db');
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
INSERT INTO sections ("id", "paper_id", "section", "heading", "level", "kind", "text") VALUES (1, 'sha:87780433566ba4db', 0, 'Abstract', 1, 'abstract', 'We propose AshNet.');
CREATE TABLE paper_tables (
    paper_id TEXT NOT NULL,
    table_id TEXT NOT NULL,
    number TEXT NOT NULL,
    caption TEXT NOT NULL,
    notes TEXT NOT NULL,
    section INTEGER,
    page INTEGER, outcome TEXT NOT NULL DEFAULT 'no scores', reason TEXT, llm_model TEXT,
    PRIMARY KEY (paper_id, table_id)
) WITHOUT ROWID;
INSERT INTO paper_tables ("paper_id", "table_id", "number", "caption", "notes", "section", "page", "outcome", "reason", "llm_model") VALUES ('sha:87780433566ba4db', 't1', '1', 'Accuracy on the CIFAR-10 test set.', '', NULL, NULL, 'results', NULL, NULL);
CREATE TABLE cell_rows (
    paper_id TEXT NOT NULL,
    table_id TEXT NOT NULL,
    "row" INTEGER NOT NULL,
    col INTEGER NOT NULL,
    text TEXT NOT NULL,
    bold INTEGER,
    PRIMARY KEY (paper_id, table_id, "row", col)
) WITHOUT ROWID;
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:87780433566ba4db', 't1', 0, 0, 'Method', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:87780433566ba4db', 't1', 0, 1, 'Accuracy', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:87780433566ba4db', 't1', 1, 0, 'YewNet', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:87780433566ba4db', 't1', 1, 1, '90.94', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:87780433566ba4db', 't1', 2, 0, 'AshNet', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:87780433566ba4db', 't1', 2, 1, '92.55', 0);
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
CREATE TABLE entity_rows (
    id INTEGER PRIMARY KEY, -- the rowid in entity_search
    entity_id TEXT NOT NULL UNIQUE,
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    pwc_id TEXT,
    ito_path TEXT,
    papers INTEGER NOT NULL DEFAULT 0
);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (1, 'method:yewnet', 'method', 'YewNet', NULL, NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (2, 'dataset:cifar10', 'dataset', 'CIFAR-10', 'cifar-10', NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (3, 'metric:accuracy', 'metric', 'Accuracy', NULL, 'Performance measure > Accuracy', 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (4, 'method:ashnet', 'method', 'AshNet', NULL, NULL, 1);
CREATE INDEX entity_rows_type ON entity_rows (type, papers);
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
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('dataset:cifar10', 'sha:87780433566ba4db', 'CIFAR-10', 'cifar-10', 'CIFAR-10', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('method:ashnet', 'sha:87780433566ba4db', 'AshNet', NULL, 'AshNet', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('method:yewnet', 'sha:87780433566ba4db', 'YewNet', NULL, 'YewNet', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('metric:accuracy', 'sha:87780433566ba4db', 'Accuracy', NULL, 'Accuracy', 0, 0);
CREATE INDEX entity_uses_paper ON entity_uses (paper_id);
CREATE TABLE ito_path_rows (
    entity_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    path TEXT NOT NULL,    -- labels from the root, joined by ' > '
    ito_id TEXT,
    PRIMARY KEY (entity_id, position)
) WITHOUT ROWID;
INSERT INTO ito_path_rows ("entity_id", "position", "path", "ito_id") VALUES ('metric:accuracy', 0, 'Performance measure > Accuracy', NULL);
CREATE TABLE ito_edges (
    label TEXT NOT NULL,
    ito_id TEXT,
    parent_label TEXT NOT NULL,
    parent_id TEXT,
    PRIMARY KEY (label, parent_label)
) WITHOUT ROWID;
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
    read_doubtful INTEGER NOT NULL, -- 0 if the task is only that of the paper as a whole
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
, read_confidence REAL NOT NULL DEFAULT 0, doubtful INTEGER NOT NULL DEFAULT 0, task_source TEXT, dataset_source TEXT, subset_source TEXT, split_source TEXT, metric_source TEXT, method_source TEXT);
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "read_doubtful", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id", "read_confidence", "doubtful", "task_source", "dataset_source", "subset_source", "split_source", "metric_source", "method_source") VALUES ('926e46245520d191', 'sha:87780433566ba4db', NULL, 'CIFAR-10', NULL, 'test', 'Accuracy', 'YewNet', NULL, NULL, 90.94, NULL, '90.94', NULL, 'CIFAR-10', 'Accuracy', 'YewNet', 'quoted', 0, 0, 0.946, 1, 0, NULL, 'dataset:cifar10', 'metric:accuracy', 'method:yewnet', 't1', 1, 1, 0, NULL, NULL, NULL, NULL, 0, NULL, 1, 0, 0, 'a2e04e218c0a160b', 'test', '2dc58757cf6b26e6', 90.94, NULL, '926e46245520d191', 0.946, 0, NULL, 'caption', NULL, 'caption', 'heading', 'heading');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "read_doubtful", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id", "read_confidence", "doubtful", "task_source", "dataset_source", "subset_source", "split_source", "metric_source", "method_source") VALUES ('926f054bada1700d', 'sha:87780433566ba4db', NULL, 'CIFAR-10', NULL, 'test', 'Accuracy', 'AshNet', NULL, NULL, 92.55, NULL, '92.55', NULL, 'CIFAR-10', 'Accuracy', 'AshNet', 'own', 0, 1, 0.946, 1, 0, NULL, 'dataset:cifar10', 'metric:accuracy', 'method:ashnet', 't1', 2, 1, 0, NULL, NULL, NULL, NULL, 0, NULL, 1, 0, 0, 'a2e04e218c0a160b', 'test', '2dc58757cf6b26e6', 92.55, NULL, '926f054bada1700d', 0.946, 0, NULL, 'caption', NULL, 'caption', 'heading', 'heading');
CREATE INDEX result_rows_paper ON result_rows (paper_id, cited_key);
CREATE INDEX result_rows_family ON result_rows (family) WHERE family IS NOT NULL;
CREATE INDEX result_rows_board ON result_rows (board_id, paper_id, method)
    WHERE board_id IS NOT NULL;
CREATE INDEX result_rows_entry ON result_rows (entry_id) WHERE entry_id IS NOT NULL;
CREATE INDEX result_rows_method ON result_rows (method_id) WHERE method_id IS NOT NULL;
CREATE INDEX result_rows_origin ON result_rows (origin_result_id)
    WHERE origin_result_id IS NOT NULL;
CREATE INDEX result_rows_review ON result_rows (confidence) WHERE headline;
CREATE TABLE correction_matches (
    correction_id INTEGER NOT NULL,
    result_id TEXT NOT NULL,
    paper_id TEXT NOT NULL,
    PRIMARY KEY (correction_id, result_id)
) WITHOUT ROWID;
CREATE INDEX correction_matches_result ON correction_matches (result_id);
CREATE INDEX correction_matches_paper ON correction_matches (paper_id);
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
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('2dc58757cf6b26e6', 1, '926f054bada1700d', 'sha:87780433566ba4db', 'AshNet: A Fictional Classifier', NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('2dc58757cf6b26e6', 2, '926e46245520d191', NULL, NULL, NULL, 1, 0);
CREATE INDEX entry_rows_result ON entry_rows (result_id);
CREATE TABLE conflict_rows (
    board_id TEXT NOT NULL,
    result_id TEXT NOT NULL,       -- a quote
    other_result_id TEXT NOT NULL, -- the original or the other quote that it differs from
    kind TEXT NOT NULL CHECK (kind IN ('original', 'quote')),
    PRIMARY KEY (board_id, result_id, other_result_id)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE paper_search USING fts5(
    paper_id UNINDEXED, title, authors, abstract, tokenize = 'unicode61 remove_diacritics 2'
);
INSERT INTO paper_search ("paper_id", "title", "authors", "abstract", rowid) VALUES ('sha:87780433566ba4db', 'AshNet: A Fictional Classifier', NULL, 'We propose AshNet.', 1);
CREATE VIRTUAL TABLE section_search USING fts5(
    text, content = 'sections', content_rowid = 'id', tokenize = 'unicode61 remove_diacritics 2'
);
INSERT INTO section_search ("text", rowid) VALUES ('We propose AshNet.', 1);
CREATE VIRTUAL TABLE entity_search USING fts5(
    entity_id UNINDEXED, type UNINDEXED, name, wordings, forms,
    tokenize = 'unicode61 remove_diacritics 2'
);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('method:yewnet', 'method', 'YewNet', 'YewNet', 'yewnet', 1);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('dataset:cifar10', 'dataset', 'CIFAR-10', 'CIFAR-10', 'cifar10
cifar 10', 2);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('metric:accuracy', 'metric', 'Accuracy', 'Accuracy', 'accuracy', 3);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('method:ashnet', 'method', 'AshNet', 'AshNet', 'ashnet', 4);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO settings ("name", "value") VALUES ('link_version', 'outdated');
INSERT INTO settings ("name", "value") VALUES ('model', '');
CREATE TABLE pending (kind TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (kind, id)) WITHOUT ROWID;
CREATE TABLE revisions (revision INTEGER PRIMARY KEY, token TEXT NOT NULL);
INSERT INTO revisions ("revision", "token") VALUES (0, '0f8f968fdf481d88');
INSERT INTO revisions ("revision", "token") VALUES (1, 'd40bf28612d99090');
INSERT INTO revisions ("revision", "token") VALUES (2, 'a7d162fee1ab58f2');
INSERT INTO revisions ("revision", "token") VALUES (3, '24fee60f906f48f2');
INSERT INTO revisions ("revision", "token") VALUES (4, '92b1692245956bc9');
INSERT INTO revisions ("revision", "token") VALUES (5, 'a2db6db00bb894d2');
INSERT INTO revisions ("revision", "token") VALUES (6, '607cbea3598e8bd8');
INSERT INTO revisions ("revision", "token") VALUES (7, 'd48a1e8e46877036');
CREATE TABLE changes (
    kind TEXT NOT NULL,    -- paper ('' for imported scores), board, entity, or ito (id '')
    id TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (kind, id)
) WITHOUT ROWID;
INSERT INTO changes ("kind", "id", "revision") VALUES ('ito', '', 3);
INSERT INTO changes ("kind", "id", "revision") VALUES ('paper', '', 4);
INSERT INTO changes ("kind", "id", "revision") VALUES ('board', '2dc58757cf6b26e6', 5);
INSERT INTO changes ("kind", "id", "revision") VALUES ('paper', 'sha:87780433566ba4db', 5);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'dataset:cifar10', 7);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'method:ashnet', 7);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'method:yewnet', 7);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'metric:accuracy', 7);
CREATE INDEX changes_revision ON changes (revision);
CREATE VIEW sources AS
SELECT source_path, paper_id, format, reader, status, error, sha256
FROM source_rows;
CREATE VIEW cells AS
SELECT c.paper_id, p.source_path, c.table_id, c."row", c.col, c.text, c.bold
FROM cell_rows c JOIN paper_rows p USING (paper_id);
CREATE VIEW entities AS
SELECT entity_id, type, name, pwc_id, ito_path, papers
FROM entity_rows;
CREATE VIEW paper_entities AS
SELECT u.paper_id, u.entity_id, e.type, e.name, u.mentions, u.salient
FROM entity_uses u JOIN entity_rows e USING (entity_id)
WHERE u.paper_id != '';
CREATE VIEW ito_paths AS
SELECT entity_id, path, ito_id
FROM ito_path_rows;
CREATE VIEW mentions AS
SELECT paper_id, section, start, "end", text, type, entity_id, salient
FROM mention_rows JOIN entity_uses USING (paper_id, entity_id);
CREATE VIEW relations AS
SELECT
    r.paper_id, t.name AS task, d.name AS dataset, m.name AS metric, a.name AS method,
    r.confidence, r.task_id, r.dataset_id, r.metric_id, r.method_id
FROM relation_rows r
LEFT JOIN entity_rows t ON t.entity_id = r.task_id
LEFT JOIN entity_rows d ON d.entity_id = r.dataset_id
LEFT JOIN entity_rows m ON m.entity_id = r.metric_id
LEFT JOIN entity_rows a ON a.entity_id = r.method_id;
CREATE VIEW paper_references AS
SELECT paper_id, key, text, title, authors, year, arxiv_id, doi, cited_paper_id
FROM reference_rows
WHERE paper_id != '';
CREATE VIEW citations AS
SELECT DISTINCT paper_id, cited_paper_id
FROM reference_rows
WHERE paper_id != '' AND cited_paper_id IS NOT NULL;
CREATE VIEW corrections AS
SELECT
    c.correction_id, c.action, coalesce(a.paper_id, c.paper_id) AS paper_id,
    (SELECT min(result_id) FROM correction_matches m WHERE m.correction_id = c.correction_id)
        AS result_id,
    c.action IN ('same', 'remove')
        OR EXISTS (SELECT 1 FROM correction_matches m WHERE m.correction_id = c.correction_id)
        AS applies,
    c.original, c.changes, c.note, c.created_at
FROM correction_rows c
LEFT JOIN paper_aliases a ON a.alias = c.paper_id;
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
INSERT INTO link_rows ("result_id", "task", "dataset", "metric", "confidence") VALUES ('926e46245520d191', 'Image Classification', 'CIFAR-10', 'Percentage correct', 0.703);
INSERT INTO link_rows ("result_id", "task", "dataset", "metric", "confidence") VALUES ('926f054bada1700d', 'Image Classification', 'CIFAR-10', 'Percentage correct', 0.703);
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
INSERT INTO boards ("board_id", "family", "task", "dataset", "subset", "split", "metric", "task_id", "dataset_id", "metric_id", "higher_is_better", "linked", "entries", "papers", "results", "doubtful") VALUES ('2dc58757cf6b26e6', 'a2e04e218c0a160b', NULL, 'CIFAR-10', NULL, 'test', 'Accuracy', NULL, 'dataset:cifar10', 'metric:accuracy', 1, 1, 2, 1, 2, 0);
CREATE INDEX boards_family ON boards (family);
CREATE INDEX boards_task ON boards (task_id);
CREATE INDEX boards_dataset ON boards (dataset_id);
CREATE INDEX boards_metric ON boards (metric_id);
CREATE INDEX boards_papers ON boards (papers, entries);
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
CREATE VIEW papers AS
SELECT paper_id, title, authors, year, arxiv_id, doi, version, source_path, sha256, code_url
FROM paper_rows;
