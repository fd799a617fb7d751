//! The language of conditions, and every job on mazes and dials under them, against brute force.

mod jobs;
mod reading;
mod statements;
