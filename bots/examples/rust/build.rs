//! Generates the stubs. protox stands in for protoc, so that Rust is all you need.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = std::env::var("ELF_PROTO").unwrap_or("../../../proto".into());
    println!("cargo::rerun-if-env-changed=ELF_PROTO");
    println!("cargo::rerun-if-changed={root}/elf/v1");
    let schema = protox::compile(["elf/v1/service.proto", "elf/v1/reason.proto"], [root])?;
    tonic_prost_build::configure()
        .build_server(false)
        .build_transport(false)
        .compile_fds(schema)?;
    Ok(())
}
