version: v2
clean: true
plugins:
  - local: protoc-gen-ts_proto
    out: generated
    strategy: all
    opt:
      - outputServices=grpc-js
      - outputJsonMethods=false
      - importSuffix=.js
      - esModuleInterop=true
