//! Solving a layered formula one slice at a time.
