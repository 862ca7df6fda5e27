-- +goose Up

-- Every page asks whether any of a company's locations sends notices.
CREATE INDEX locations_sending_notices ON locations (company_id) WHERE sends_notices = TRUE;
