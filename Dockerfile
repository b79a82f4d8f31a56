# One image for the admission webhook, the monitor, the scheduled diff and the Argo CD sidecar.
FROM mambaorg/micromamba:2 AS tools
RUN micromamba create --yes --quiet --prefix /tmp/tools --override-channels --channel conda-forge \
    flux=2 kustomize=5 kubernetes-helm=4 kubernetes-client=1.34

FROM python:3.13-slim
# Git says which repository a checkout is, and fetches remote bases.
RUN apt-get update && apt-get install --yes --no-install-recommends git ca-certificates && rm -rf /var/lib/apt/lists/*
COPY --from=tools /tmp/tools/bin/kustomize /tmp/tools/bin/helm /tmp/tools/bin/kubectl /tmp/tools/bin/flux /usr/local/bin/
COPY pyproject.toml README.md LICENSE /src/
COPY normalizers /src/normalizers
COPY plugin /src/plugin
RUN pip install --no-cache-dir '/src[webhook]' && rm -rf /src
COPY plugin.yaml /home/argocd/cmp-server/config/plugin.yaml
# The root file system is read-only, so every cache goes to the sidecar's own /tmp.
ENV HOME=/tmp
USER 999
ENTRYPOINT ["capi-diff"]
