package store

// User is a person who signs in.
type User struct {
	ID ID[User]
}
