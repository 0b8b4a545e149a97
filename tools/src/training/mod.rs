//! Evolves ragdoll controllers, and measures them. Every trial runs in an ordinary world.

mod assess;
mod evolve;
mod plot;
mod trial;

pub use assess::{BalanceReport, BraceReport, assess_balance, assess_brace};
pub use evolve::{Evolution, Generation, Settings};
pub use plot::plot;
pub use trial::{Arena, Conduct, Fall, Recovery, Shove};
