# A lab that an earlier release made has a block of its own for the bootstrap.
moved {
  from = module.bootstrap
  to   = module.argocd.module.bootstrap[0]
}
