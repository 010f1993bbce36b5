//! The programs that the playground's "Copy as code" writes. `web/tests/unit/share-code.test.ts` keeps them current.

mod untouched {
    include!("untouched.rs");

    #[test]
    fn runs_with_the_defaults() {
        assert_eq!(settings(), Settings::default());
        assert_eq!(main(), Ok(()));
    }
}

mod every_setting {
    include!("every-setting.rs");

    #[test]
    fn runs_with_the_tuned_values() {
        let Settings { speed, braking, acceleration, air_jumps, ledge, .. } = settings();
        assert_eq!((speed, braking, acceleration, air_jumps), (6.0, Some(12.5), f32::INFINITY, 2));
        assert_eq!(ledge, Ledge::StepOff);
        assert_eq!(main(), Ok(()));
    }
}
