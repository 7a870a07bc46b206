//! Under `for_each`, a postcondition fails now and then on the oldest engines. A plan seldom shows that race,
//! so this reads the modules' text.

use std::str;

use anyhow::{Context, Result};
use hcl_edit::structure::Block;

fn has_postcondition(block: &Block) -> bool {
    let mut lifecycles = block.body.get_blocks("lifecycle");
    lifecycles.any(|lifecycle| lifecycle.body.has_blocks("postcondition"))
}

#[test]
fn none_is_on_a_block_with_for_each() -> Result<()> {
    let mut checked = 0;
    for (path, content) in argocd_stack_files::FILES {
        if !path.ends_with(".tf") && !path.ends_with(".tofu") {
            continue;
        }
        let body = hcl_edit::parser::parse_body(str::from_utf8(content)?).context(*path)?;
        for block in body.blocks().filter(|block| has_postcondition(block)) {
            assert!(
                !block.body.has_attribute("for_each"),
                "{path} has a postcondition under for_each. Give each instance a block of its own."
            );
            checked += 1;
        }
    }
    assert_ne!(checked, 0, "no postcondition was found");
    Ok(())
}
