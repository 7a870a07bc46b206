output "nodes" {
  description = "Every merged value by path, such as `configs.cm.\"exec.enabled\"`. The whole is at the empty path."
  value = merge(
    module.depth_0.nodes,
    module.depth_1.nodes,
    module.depth_2.nodes,
    module.depth_3.nodes,
    module.depth_4.nodes,
    module.depth_5.nodes,
    module.depth_6.nodes,
    module.depth_7.nodes,
    module.depth_8.nodes,
  )
}

output "problems" {
  description = "Overlaps that cannot be merged."
  value = concat(
    module.depth_0.problems,
    module.depth_1.problems,
    module.depth_2.problems,
    module.depth_3.problems,
    module.depth_4.problems,
    module.depth_5.problems,
    module.depth_6.problems,
    module.depth_7.problems,
    module.depth_8.problems,
  )
}
