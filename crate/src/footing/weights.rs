//! A weight for each role, of which only a few are not zero at a time.

use super::Role;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Weights {
    values: [f32; Role::ALL.len()],
    /// A bit for each role that has a weight.
    pub roles: u32,
}

/// The roles that have a bit, in order.
#[inline(always)]
pub(super) fn each_role(mut roles: u32) -> impl Iterator<Item = Role> {
    core::iter::from_fn(move || {
        let role = Role::ALL.get(roles.trailing_zeros() as usize).copied();
        roles &= roles.wrapping_sub(1);
        role
    })
}

impl Weights {
    #[inline(always)]
    pub fn get(&self, role: Role) -> f32 {
        self.values[role as usize]
    }

    #[inline(always)]
    pub fn set(&mut self, role: Role, weight: f32) {
        self.values[role as usize] = weight;
        self.roles = self.roles & !(1 << role as u32) | u32::from(weight != 0.0) << role as u32;
    }

    #[inline(never)]
    pub fn scale(&mut self, factor: f32) {
        each_role(self.roles).for_each(|role| self.set(role, self.get(role) * factor));
    }
}
