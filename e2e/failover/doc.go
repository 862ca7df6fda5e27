// Package failover tests several hasp processes on one PostgreSQL database.
package failover
