# HCL has no recursion, so each depth of the values has a module call. Each call passes the layers' competing
# values (the contenders) to the next depth, and builds its merged nodes from the ones that it gets back.

module "depth_0" {
  source = "./level"
  contenders = {
    "" = { segments = [], offers = [for index, layer in var.layers : { layer = index, value = layer }] }
  }
  below = module.depth_1.nodes
}

module "depth_1" {
  source     = "./level"
  contenders = module.depth_0.contenders
  below      = module.depth_2.nodes
}

module "depth_2" {
  source     = "./level"
  contenders = module.depth_1.contenders
  below      = module.depth_3.nodes
}

module "depth_3" {
  source     = "./level"
  contenders = module.depth_2.contenders
  below      = module.depth_4.nodes
}

module "depth_4" {
  source     = "./level"
  contenders = module.depth_3.contenders
  below      = module.depth_5.nodes
}

module "depth_5" {
  source     = "./level"
  contenders = module.depth_4.contenders
  below      = module.depth_6.nodes
}

module "depth_6" {
  source     = "./level"
  contenders = module.depth_5.contenders
  below      = module.depth_7.nodes
}

module "depth_7" {
  source     = "./level"
  contenders = module.depth_6.contenders
  below      = module.depth_8.nodes
}

module "depth_8" {
  source     = "./level"
  contenders = module.depth_7.contenders
  deepest    = true
}
