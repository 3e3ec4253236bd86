CREATE VIEW papers AS
SELECT paper_id, title, authors, year, arxiv_id, doi, version, source_path, sha256
FROM paper_rows;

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
    c.doi AS cited_doi, r.corrected, r.confirmed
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
    e.rank, r.method, r.setting, r.params, r.scaled AS value, r.printed, r.role,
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
    o.scaled AS other_value, o.paper_id AS other_paper_id, c.other_result_id
FROM conflict_rows c
JOIN boards b ON b.board_id = c.board_id
JOIN result_rows r ON r.result_id = c.result_id
JOIN result_rows o ON o.result_id = c.other_result_id;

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
