# Chart values that go on to Argo CD or Kubernetes, which read them more strictly than the chart does. The first row
# whose `path` matches applies. `type` and `stops` mean what they mean in settings.yaml.
- {path: '^global\.logging\.level$|^notifications\.logLevel$', type: logLevel, stops: &start the component from starting}
- {path: '^global\.logging\.format$|^notifications\.logFormat$', type: logFormat, stops: *start}
- {path: '^\w+\.resources\.(limits|requests)\.', type: quantity, stops: &sync "Argo CD's own sync"}
- {path: '\.resources\.(limits|requests)\.', type: quantity}
- {path: '\.emptyDir\.sizeLimit$', type: quantity, stops: *sync}
- {path: '^\w+\.image\.imagePullPolicy$', type: pullPolicy, stops: *sync}
- {path: '\.image\.(imagePullPolicy|pullPolicy)$', type: pullPolicy}
- {path: '^\w+\.dnsPolicy$', type: dnsPolicy, stops: *sync}
- {path: '^server\.service\.type$', type: serviceType, stops: *sync}
- {path: '\.service\.type$', type: serviceType}
- {path: '\.ingress(Grpc)?\.pathType$', type: pathType}
- {path: '^server\.ingress\.controller$', type: ingressController}
- {path: '^global\.affinity\.(podAntiAffinity|nodeAffinity\.type)$', type: affinityPreset}
- {path: '\.serviceMonitor\.(interval|scrapeTimeout)$', type: scrapeDuration}
