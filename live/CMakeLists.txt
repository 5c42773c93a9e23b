stalemate_library(live USES stalemate::core stalemate::sim HIDES Threads::Threads OpenSSL::Crypto ZLIB::ZLIB
  HEADERS Boost::headers nlohmann_json::nlohmann_json)
