pub fn all() -> Vec<libtest_mimic::Trial> {
    scenarios![]
}
