//! Character-animation middleware.
