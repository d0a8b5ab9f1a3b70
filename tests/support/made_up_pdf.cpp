#include "tests/support/made_up_pdf.h"

#include <fmt/core.h>

namespace dragoman::testing {

std::string pdfOf(const std::vector<std::string>& streams, const PdfParts& parts) {
    const auto streamOf = [](const std::string& data, const char* entries = "") {
        return fmt::format("<< /Length {} {} >>\nstream\n{}\nendstream", data.size(), entries, data);
    };
    std::string fonts;
    for (const auto& [name, font] : {std::pair("F", "Helvetica"),
                                     {"B", "Helvetica-Bold"},
                                     {"T", "Times-Roman"},
                                     {"C", "Courier"},
                                     {"S", "Symbol"}})
        fonts += fmt::format("/{} << /Type /Font /Subtype /Type1 /BaseFont /{} >> ", name, font);
    std::vector<std::string> objects{
        fmt::format("<< /Type /Catalog /Pages 2 0 R {} >>", parts.catalog), "", "<< " + fonts + ">>",
        streamOf(parts.form, "/Subtype /Form /BBox [0 0 600 800] /Resources << /Font 3 0 R >>")};
    std::string kids;
    for (const std::string& stream : streams) {
        objects.push_back(streamOf(stream));
        objects.push_back(
            fmt::format("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents {} 0 R "
                        "/Resources << /Font 3 0 R /XObject << /X 4 0 R >> >> {} >>",
                        objects.size(), parts.page));
        kids += fmt::format("{} 0 R ", objects.size());
    }
    objects[1] = fmt::format("<< /Type /Pages /Count {} /Kids [{}] >>", streams.size(), kids);
    std::string file = "%PDF-1.4\n";
    std::string table = fmt::format("xref\n0 {}\n0000000000 65535 f \n", objects.size() + 1);
    for (std::size_t i = 0; i < objects.size(); ++i) {
        table += fmt::format("{:010} 00000 n \n", file.size());
        file += fmt::format("{} 0 obj\n{}\nendobj\n", i + 1, objects[i]);
    }
    return fmt::format("{}{}trailer\n<< /Size {} /Root 1 0 R {} >>\nstartxref\n{}\n%%EOF\n", file, table,
                       objects.size() + 1, parts.trailer, file.size());
}

std::string linesAt(double x, double y, const std::vector<std::string>& lines, const char* font) {
    std::string content = fmt::format("BT {} Tf 12 TL {} {} Td ", font, x, 800 - y + 12);
    for (const std::string& line : lines) content += "(" + line + ") ' ";
    return content + "ET\n";
}

}  // namespace dragoman::testing
