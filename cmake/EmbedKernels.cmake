# Writes OUTPUT: a C++ initializer {path, text} for each .cl file under FOLDER.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*.cl)
file(WRITE ${OUTPUT} "")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} text)
  file(APPEND ${OUTPUT} "KernelFile{\"${name}\", R\"opencl(${text})opencl\"},\n")
endforeach()
