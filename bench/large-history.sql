-- Grows the history of a stopped server to over ten million entries, for timing searches. It copies the entries that are
-- there, spreads the copies over the last 60 days, and gives each copy's items ids of their own.
--
--     sqlite3 lambeer-data/history.db < bench/large-history.sql

CREATE TEMP TABLE original AS SELECT * FROM entries;
CREATE TEMP TABLE copies AS
    WITH RECURSIVE numbers (number, last) AS (
        SELECT 0, 10000000 / count(*) FROM original
        UNION ALL SELECT number + 1, last FROM numbers WHERE number < last
    )
    SELECT number, last - number AS age, 60 * 86400000 / last AS step, (SELECT max(id) FROM original) AS span FROM numbers;

BEGIN;
DELETE FROM entries;
INSERT INTO entries
    SELECT id + number * span, at - age * step, kind, rank, player, other, x, y, z, item_kind,
        item + age * 1000000, other_item + age * 1000000, world, world_us, frame, ledger, text, details
    FROM copies CROSS JOIN original ORDER BY number, id;
COMMIT;
