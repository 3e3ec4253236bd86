-- The results of one paper, each with its place.
--
-- param paper = "": A paper ID, an arXiv ID or part of a title; the newest match is shown.

SELECT paper_id, dataset, metric, method, value, role,
    table_id, "row", col, page, result_id
FROM results
WHERE paper_id = (
    SELECT paper_id FROM papers
    WHERE :paper IN (paper_id, arxiv_id) OR instr(lower(coalesce(title, '')), lower(:paper))
    ORDER BY year DESC, paper_id
    LIMIT 1
)
ORDER BY length(table_id), table_id, "row", col, result_id
