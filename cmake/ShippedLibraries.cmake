# Installs each library's Python adapter, pins and findings, where the tool at PREFIX/bin looks.
function(tensorlaws_install_libraries prefix)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/libraries" DESTINATION "${prefix}/share/tensorlaws"
          FILES_MATCHING REGEX "(_adapter[.]py|/requirements[.]txt|/known/[^/]+)$"
          REGEX "/(__pycache__|node_modules|dist|target)$" EXCLUDE)
endfunction()
