# cmake -DFOLDER=web-client -DFILES=a.js,b.css -DOUTPUT=page.c -P embed_page.cmake
#
# Writes the table of page.h: each file as it is, gzipped, and hashed.

set(type.html "text/html; charset=utf-8")
set(type.css "text/css; charset=utf-8")
set(type.js "text/javascript; charset=utf-8")
set(type.svg "image/svg+xml")

# Turns hexadecimal into the two fields `bytes, length`.
function(as_fields hex result)
    string(LENGTH "${hex}" digits)
    string(REGEX REPLACE ".." "\\\\x\\0" escaped "${hex}")
    set(${result} "\"${escaped}\", ${digits} / 2" PARENT_SCOPE)
endfunction()

set(source "// Made by embed_page.cmake.\n#include \"net/page.h\"\n\nconst PageFile page_files[] = {\n")
string(REPLACE "," ";" names "${FILES}")
foreach(name IN LISTS names)
    set(path "${FOLDER}/${name}")
    cmake_path(GET name EXTENSION LAST_ONLY extension)
    file(SHA256 "${path}" hash)
    string(SUBSTRING ${hash} 0 20 hash)

    file(READ "${path}" hex HEX)
    as_fields("${hex}" plain)

    file(ARCHIVE_CREATE OUTPUT "${OUTPUT}.gz" PATHS "${path}" FORMAT raw COMPRESSION GZip
         COMPRESSION_LEVEL 9)
    # The first eight bytes are written here, with no time in them, so that builds are repeatable.
    file(READ "${OUTPUT}.gz" hex OFFSET 8 HEX)
    as_fields("1f8b080000000000${hex}" gzip)

    string(APPEND source
           "    {\"/${name}\", \"${type${extension}}\", \"${hash}\",\n${plain},\n${gzip}},\n")
endforeach()
file(WRITE "${OUTPUT}" "${source}    {0},\n};\n")
file(REMOVE "${OUTPUT}.gz")
