-- The results of one paper, each with its place.
--
-- param paper = "": A paper ID, an arXiv ID or part of a title; the newest match is shown.

SELECT r.paper_id, d.name AS dataset, m.name AS metric, r.method, r.value, r.role,
    r.table_id, r."row", r.col, r.page, r.result_id
FROM results r
LEFT JOIN entities d ON d.entity_id = r.dataset_id
LEFT JOIN entities m ON m.entity_id = r.metric_id
WHERE r.paper_id = (
    SELECT paper_id FROM papers
    WHERE :paper IN (paper_id, arxiv_id) OR instr(lower(coalesce(title, '')), lower(:paper))
    ORDER BY year DESC, paper_id
    LIMIT 1
)
ORDER BY length(r.table_id), r.table_id, r."row", r.col, r.result_id
