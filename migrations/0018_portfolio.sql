-- +goose Up

-- When a location's pages next go out of date with no write: its midnight, or the end of a snooze.
ALTER TABLE locations ADD COLUMN redraw_at BIGINT NOT NULL DEFAULT 1;
CREATE INDEX locations_to_redraw ON locations (redraw_at);

CREATE INDEX activity_by_time ON activity (company_id, at);
CREATE INDEX unit_overrides_by_time ON unit_overrides (location_id, created_at);
