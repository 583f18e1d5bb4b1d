/* Reads a plugin's version from its file. dlopen() would fail on the symbols that only slurmctld
 * has, and would run the plugin's code. */
#include "doctor/doctor.h"
#include "util/file.h"

#include <fcntl.h>
#include <link.h>

static const char wanted[] = "plugin_version";

static bool read_at(int fd, uint64_t offset, void *into, size_t size)
{
    return pread(fd, into, size, (off_t)offset) == (ssize_t)size;
}

static bool read_section(int fd, const ElfW(Ehdr) * file, size_t index, ElfW(Shdr) * section)
{
    return index < file->e_shnum &&
           read_at(fd, file->e_shoff + index * sizeof(*section), section, sizeof(*section));
}

static uint32_t version_among(int fd, const ElfW(Ehdr) * file, const ElfW(Shdr) * symbols)
{
    ElfW(Shdr) names;
    ElfW(Shdr) home;
    ElfW(Sym) symbol;
    char name[sizeof(wanted)];
    uint32_t version = 0;

    if (!read_section(fd, file, symbols->sh_link, &names))
        return 0;
    for (uint64_t at = 0;
         at < symbols->sh_size && read_at(fd, symbols->sh_offset + at, &symbol, sizeof(symbol));
         at += sizeof(symbol)) {
        if (read_at(fd, names.sh_offset + symbol.st_name, name, sizeof(name)) &&
            memcmp(name, wanted, sizeof(wanted)) == 0 && symbol.st_shndx != SHN_UNDEF &&
            read_section(fd, file, symbol.st_shndx, &home) &&
            read_at(fd, home.sh_offset + symbol.st_value - home.sh_addr, &version, sizeof(version)))
            return version;
    }
    return 0;
}

uint32_t plugin_version_of(const char *path)
{
    CLOSED int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ElfW(Ehdr) file;
    ElfW(Shdr) section;
    uint32_t version = 0;

    if (read_at(fd, 0, &file, sizeof(file)) && memcmp(file.e_ident, ELFMAG, SELFMAG) == 0)
        for (size_t i = 0; !version && read_section(fd, &file, i, &section); i++)
            if (section.sh_type == SHT_DYNSYM)
                version = version_among(fd, &file, &section);

    return version;
}
