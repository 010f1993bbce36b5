// Two of the importer's libraries can read files under Node. It hands them bytes instead, so that
// code is cut out: Draco's loader would fail on `require` and `__dirname` in a bundled module, and
// glTF-Transform's imports of Node's modules would make every browser build warn.

/** A Vite plugin for every build that holds `surefoot/import`, workers included. */
export function withoutNode() {
  return {
    name: "surefoot:without-node",
    transform: {
      filter: { id: /draco_decoder_gltf_nodejs\.js$|@gltf-transform\/core\/dist\/index\.js$/ },
      handler: (code) => ({
        code: code.replaceAll(/(require|import)\("node:\w+"\)/g, "undefined").replaceAll(/__(dir|file)name/g, '""'),
        map: null,
      }),
    },
  };
}
