//! Every public item of the released libraries, used as a caller would use it. Nothing here runs:
//! the test is that it compiles. An item may move to another crate if `pub use` keeps its path.
//!
//! A `..` after a type's fields or variants says that it may gain more. Without it, the release let
//! callers list them all, so that even an addition would break their code.

#![allow(dead_code, reason = "nothing here is called")]

/// Stands for a value of any type.
fn any<T>() -> T {
    unreachable!("the pins are only compiled")
}

/// Each function takes these arguments and gives this result. An `async fn` here is `Send` too.
macro_rules! functions {
    () => {};
    (fn $($path:ident)::+ $(<$life:lifetime>)? ($($name:ident: $input:ty),*) -> $output:ty; $($rest:tt)*) => {
        const _: () = {
            fn call$(<$life>)?($($name: $input),*) -> $output {
                $($path)::+($($name),*)
            }
        };
        functions! { $($rest)* }
    };
    (async fn $($path:ident)::+ ($($name:ident: $input:ty),*) -> $output:ty; $($rest:tt)*) => {
        const _: () = {
            fn call($($name: $input),*) {
                fn check(_: impl Future<Output = $output> + Send) {}
                check($($path)::+($($name),*));
            }
        };
        functions! { $($rest)* }
    };
}

/// The struct has these public fields.
macro_rules! fields {
    ($kind:ident { $($name:ident: $field:ty),* } $($more:tt)?) => {
        const _: () = {
            fn take_apart($kind { $($name,)* $($more)? }: $kind) {
                $(let _: $field = $name;)*
            }
        };
    };
}

/// The enum has these variants.
macro_rules! variants {
    ($kind:ident { $($variant:ident $(($($item:ty),*))? $({ $($name:ident: $field:ty),* })?),* } ..) => {
        const _: () = {
            fn make_each() {
                $(let _ = $kind::$variant
                    $(($($crate::items::any::<$item>()),*))?
                    $({ $($name: $crate::items::any::<$field>()),* })?;)*
            }
        };
    };
    ($kind:ident { $($variant:ident),* }) => {
        const _: () = {
            fn match_each(value: $kind) {
                let ($($kind::$variant)|*) = value;
            }
        };
    };
}

/// The type implements these traits, and `Send` and `Sync`.
macro_rules! implements {
    ($kind:ty $(: $($bounds:tt)+)?) => {
        const _: () = {
            const fn check<T: Send + Sync $(+ $($bounds)+)?>() {}
            check::<$kind>();
        };
    };
}

mod lab;
mod ops;
mod token;

fn files() -> &'static [(&'static str, &'static [u8])] {
    argocd_stack_files::FILES
}
