// Generate writes the stubs to elf/v1. It stands in for protoc, so that Go is all you need.
package main

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/pluginpb"
)

func main() {
	root := cmp.Or(os.Getenv("ELF_PROTO"), "../../../proto")
	names := must(fs.Glob(os.DirFS(root), "elf/v1/*.proto"))
	if len(names) == 0 {
		log.Fatalf("No schema in %s. Set ELF_PROTO to the proto folder of Elf Steine.", root)
	}
	compiler := protocompile.Compiler{
		Resolver:       protocompile.WithStandardImports(&protocompile.SourceResolver{ImportPaths: []string{root}}),
		SourceInfoMode: protocompile.SourceInfoStandard,
	}
	request := &pluginpb.CodeGeneratorRequest{FileToGenerate: names, Parameter: proto.String("paths=source_relative")}
	seen := map[string]bool{}
	var add func(protoreflect.FileDescriptor) // A plug-in wants each file after its imports.
	add = func(file protoreflect.FileDescriptor) {
		if !seen[file.Path()] {
			seen[file.Path()] = true
			for i := range file.Imports().Len() {
				add(file.Imports().Get(i).FileDescriptor)
			}
			request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(file))
		}
	}
	for _, file := range must(compiler.Compile(context.Background(), names...)) {
		add(file)
	}
	for _, plugin := range []string{"protoc-gen-go", "protoc-gen-go-grpc"} {
		command := exec.Command("go", "tool", plugin)
		command.Stdin, command.Stderr = bytes.NewReader(must(proto.Marshal(request))), os.Stderr
		var response pluginpb.CodeGeneratorResponse
		check(proto.Unmarshal(must(command.Output()), &response))
		if response.Error != nil {
			log.Fatal(response.GetError())
		}
		for _, file := range response.File {
			check(os.MkdirAll(filepath.Dir(file.GetName()), 0o777))
			check(os.WriteFile(file.GetName(), []byte(file.GetContent()), 0o666))
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
