package rulegen

// RunRulegenAgainV2 is mentioned by every generated file, so that the file compiles only with the
// support package that it was made for. The end of the name changes whenever older generated code
// would no longer work with the package.
const RunRulegenAgainV2 = true
