//! Footing, judged from the geometry that it walks on.

mod figure;
mod gaits;
mod ik;
mod rigs;
mod situations;
mod terrain;
mod walk;
