/* One segment whose addresses are its file offsets, so that the file is its own image in memory. */
PHDRS {
  text PT_LOAD FILEHDR PHDRS FLAGS(5);
  dynamic PT_DYNAMIC FLAGS(4);
}

SECTIONS {
  . = SIZEOF_HEADERS;
  .hash : { *(.hash) } :text
  .gnu.hash : { *(.gnu.hash) }
  .dynsym : { *(.dynsym) }
  .dynstr : { *(.dynstr) }
  .gnu.version : { *(.gnu.version) }
  .gnu.version_d : { *(.gnu.version_d) }
  .dynamic : { *(.dynamic) } :text :dynamic
  .text : { *(.text*) *(.rodata*) } :text
  /DISCARD/ : { *(.eh_frame*) *(.note*) *(.comment) }
}

VERSION {
  LINUX_2.6 {
    global: __vdso_*;
    local: *;
  };
}
