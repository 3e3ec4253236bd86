-- Progress over time: each year in which a test leaderboard's record was broken.
-- The gain is over the previous record. Undated results and misquotes are left out.
--
-- param dataset = "": Part of the name of the dataset.
-- param metric = "": Part of the name of the metric.

WITH dated AS (
    SELECT *,
        CASE WHEN higher_is_better THEN value ELSE -value END AS merit,
        row_number() OVER (PARTITION BY board_id, year ORDER BY rank, result_id) AS place_in_year
    FROM leaderboards
    WHERE year IS NOT NULL AND rank IS NOT NULL AND split = 'test'
        AND result_id NOT IN (SELECT result_id FROM conflicts WHERE kind = 'original')
        AND instr(replace(lower(dataset), '-', ' '), replace(lower(:dataset), '-', ' '))
        AND instr(lower(coalesce(metric, '')), lower(:metric))
),
yearly AS (
    SELECT *,
        max(merit) OVER (
            PARTITION BY board_id ORDER BY year ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS record
    FROM dated
    WHERE place_in_year = 1
)
SELECT task, dataset, subset, metric, year, method, setting, value,
    round(merit - record, 10) AS gain, title, result_id
FROM yearly
WHERE record IS NULL OR merit > record
ORDER BY dataset, task, subset, metric, board_id, year
