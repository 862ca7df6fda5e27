-- +goose Up
-- Set while a manager has yet to say whether the unit's tenant is the one who had it before.
ALTER TABLE units ADD COLUMN doubt TEXT; -- JSON
CREATE INDEX units_in_doubt ON units (location_id) WHERE doubt IS NOT NULL;

-- Which of an upload's rows a manager says are, or are not, the sitting tenant.
ALTER TABLE uploads ADD COLUMN answers TEXT NOT NULL DEFAULT ''; -- JSON
