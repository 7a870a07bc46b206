# The revision of the argocd-handover release that this belongs to. When empty, the chart does nothing.
revision: ""
# That release's name, which its report and its timer share. The user's Applications are awaited with this chart too.
release: argocd-handover
