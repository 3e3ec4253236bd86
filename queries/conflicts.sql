-- Quoted scores that differ from the original, or from each other, under the same setting.
-- `kind` says what the other value is: the original, or another quote.
--
-- param dataset = "": Part of the name of the dataset.
-- param gap = 0: The least difference, on the scale of the board.

SELECT dataset, subset, split, metric, method, setting, value, title, paper_id,
    kind, other_value, other_title, other_paper_id, result_id, other_result_id
FROM conflicts
WHERE instr(replace(lower(dataset), '-', ' '), replace(lower(:dataset), '-', ' '))
    AND round(abs(value - other_value), 10) >= :gap
ORDER BY dataset, subset, split, metric, method, result_id, other_result_id
