//! Finding wrong labels, repeated ink and writers who are one person.
