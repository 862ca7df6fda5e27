-- +goose Up
ALTER TABLE tenants ADD COLUMN updated_at BIGINT; -- null until the record is changed
