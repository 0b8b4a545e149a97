//! Topics that a build can leave out. Their exports stay, and refuse.

/// Shadows `with_world` and `with_world_mut` in a topic, so that without this feature their bodies are dropped.
macro_rules! needs_feature {
    ($feature:ident) => {
        $crate::support::needs_feature!($feature, with_world, &HostedWorld);
        $crate::support::needs_feature!($feature, with_world_mut, &mut HostedWorld);
    };
    ($feature:ident, $guard:ident, $world:ty) => {
        #[allow(dead_code, reason = "a topic may need only one of the two")]
        #[inline]
        fn $guard<F: FnOnce($world) -> Result>(world: SinewWorld, body: F) -> SinewStatus {
            match sinew::ffi_support::$feature.require() {
                Ok(()) => $crate::support::$guard(world, body),
                Err(missing) => $crate::support::guard_for::<F>(|| Err(missing.into())),
            }
        }
    };
}

pub(crate) use needs_feature;
