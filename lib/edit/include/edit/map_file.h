#pragma once

#include "edit/canvas.h"
#include "edit/file_watch.h"

#include <grassbake/error.h>

#include <span>

namespace grassbake::edit {

/// The id of the Error for a save that would overwrite someone else's work.
constexpr std::string_view kChangedOnDiskError = "changed-on-disk";
[[nodiscard]] Error changedOnDisk(const std::filesystem::path& map);

/// The image in a file's bytes. It has no pixels if they are not one.
[[nodiscard]] Image decodeImage(const std::string& bytes);

/// A map file with paint in it, ready to write.
struct MapFile {
    std::filesystem::path original;
    /// Another than `original` if that cannot take the paint without loss, and so is to be left alone.
    std::filesystem::path path;
    FileStamp stamp; ///< of `original`, before it was read
    std::string bytes;
    /// Set if lookups that name no channel would no longer find the one that they found before.
    std::optional<Channel> channelToName;
    /// False if the canvases are not exactly what the file gives back, as when half floats round them.
    bool exact = true;
};

/// Puts canvases of one file into it as it is on disk now, so that its other channels stay. Writes nothing.
/// Throws kChangedOnDiskError if a canvas's own channel has changed there, unless told to `overwrite`.
[[nodiscard]] MapFile paintMapFile(std::span<const Canvas* const> canvases, bool overwrite);

/// The recipe's text with its visibility and size maps pointed at where, and in which channel, `file` was saved.
[[nodiscard]] std::string followMapFile(std::string text, const std::filesystem::path& path, const MapFile& file);

} // namespace grassbake::edit
