-- +goose Up
ALTER TABLE locations DROP COLUMN revised_at;

-- A fact dated 9999-12-31 once gave forecasts in the year 10000, which cannot be read.
-- Those units fall due here, so that the clock decides them again.
UPDATE units SET loses_on = NULL, next_change_at = 1
    WHERE LENGTH(loses_on) > 10 OR next_change_at >= 253402214400000000 AND loses_on IS NULL;
DELETE FROM day_counts WHERE LENGTH(day) > 10;
