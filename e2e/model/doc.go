// Package model runs random sequences of all that people do through the services, and checks after each step what must always hold.
package model
