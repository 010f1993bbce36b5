// Draco's loader is CommonJS, and under Node it reaches for `require` and `__dirname` to find its
// wasm. Neither exists in a bundled module, and neither is needed: the importer hands it the wasm.

/** A Vite plugin for every build that holds `surefoot/import`, workers included. */
export function dracoGlue() {
  return {
    name: "surefoot:draco-glue",
    transform: {
      filter: { id: /draco_decoder_gltf_nodejs\.js$/ },
      handler: (code) => ({
        code: code.replace('require("node:fs")', "undefined").replaceAll(/__(dir|file)name/g, '""'),
        map: null,
      }),
    },
  };
}
