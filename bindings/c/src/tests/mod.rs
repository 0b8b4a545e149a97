//! Tests that call the exports as a C program does.

mod dual_quaternions;
