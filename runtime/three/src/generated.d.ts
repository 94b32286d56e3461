// Files that the build makes, which esbuild turns into strings.
declare module "generated/*.glsl" {
  const code: string;
  export default code;
}

declare module "built/grassbake.wasm" {
  const base64: string;
  export default base64;
}
