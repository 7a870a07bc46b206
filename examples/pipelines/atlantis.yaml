# Copy beside argocd-stack.toml. The server needs argocd-stack on its PATH, and must allow this
# repository to override `workflow` and `apply_requirements` and to define workflows.
version: 3

projects:
  - name: dev
    dir: .
    workspace: dev # Gives the project a checkout and a lock of its own.
    workflow: argocd-stack
    autoplan:
      when_modified: ["dev/**", "modules/**", "argocd-stack.toml"]
  - name: prod
    dir: .
    workspace: prod
    workflow: argocd-stack
    apply_requirements: [approved, mergeable]
    autoplan:
      when_modified: ["prod/**", "modules/**", "argocd-stack.toml"]

workflows:
  argocd-stack:
    plan:
      steps:
        # Atlantis quotes the output itself, and finds what there is to apply by PLANFILE.
        - run: argocd-stack plan --env "$PROJECT_NAME" && touch "$PLANFILE"
    apply:
      steps:
        - run: argocd-stack apply --env "$PROJECT_NAME" --yes && rm -f "$PLANFILE"
