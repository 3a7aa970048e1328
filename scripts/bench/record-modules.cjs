// Preloaded into a server. It adds the path of each script that the launcher loads to the file that LOADED_MODULES names.
const { appendFileSync } = require('node:fs');
const vm = require('node:vm');

vm.Script = class extends vm.Script {
  constructor(code, options) {
    super(code, options);
    if (options?.filename) appendFileSync(process.env.LOADED_MODULES, `${options.filename}\n`);
  }
};
